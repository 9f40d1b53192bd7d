# A wrist sensor counts movements. Times are in milliseconds, and its radio is slow.
operators:
  sensor: {source: "(number, number, number, boolean)", rate: 1, time: 1, size: 68}
  still: {filter: "not x[3]", selectivity: 0.5, time: 1}
  squares: {map: "(x[0] * x[0], x[1] * x[1], x[2] * x[2])", time: 1, size: 60}
  norm: {map: sqrt(sum(x)), time: 2, size: 44}
  crossing: {filter: x > 100 and c <= 100, initial: 0, update: x, selectivity: 0.5, time: 0.1}
  window: {window: {duration: 120}}
  count: {map: length(x)}
  log: sink
limits: {node: 3, bandwidth: 30.5, overhead: 2}
rules: reshaping
