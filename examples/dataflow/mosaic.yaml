# A small image mosaic on one fast machine and two slow ones.
workflow:
  project1: {runtime: 14, inputs: {raw1: 30e6}, outputs: tile1}
  project2: {runtime: 13, inputs: {raw2: 30e6}, outputs: tile2}
  project3: {runtime: 22, inputs: {raw3: 45e6}, outputs: tile3}
  project4: {runtime: 30, inputs: {raw4: 60e6}, outputs: tile4}
  fit12: {runtime: 10, after: [project1, project2], inputs: {tile1: 15e6, tile2: 15e6}}
  fit23: {runtime: 11, after: [project2, project3], inputs: {tile2: 15e6, tile3: 15e6}}
  fit34: {runtime: 18, after: [project3, project4], inputs: {tile3: 15e6, tile4: 15e6}}
  model: {runtime: 6, after: [fit12, fit23, fit34]}
  assemble: {runtime: 12, after: model}
machines: [1, 1, 2]
overheads: {queue: 2, postscript: 1}
sweep: {scheduler: [fcfs, mct, minmin, maxmin, heft]}
