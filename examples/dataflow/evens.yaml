# One filter cannot keep up with two sources, but one for each can.
operators:
  left: {source: number, rate: 1, events: [1, 2, 4]}
  right: {source: number, rate: 1, events: [6, 8, 9]}
  both: {merge: [left, right]}
  evens: {filter: x % 2 == 0, selectivity: 0.5, time: 1}
  out: sink
