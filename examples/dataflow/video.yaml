# A video pipeline whose three processes share two processors.
processors: 2
processes:
  decode: {delay: 2}
  detect:
    threads: 2
    operations:
      scan: {delay: 3, next: {inspect: 1, output: 3}}
      inspect: {delay: 4}
  store: {delay: 1}
transmissions:
  camera: {to: decode, delay: 1}
  frames: {from: decode, to: detect, delay: 0.5}
  events: {from: detect, to: store, delay: 0.5}
records: 100
prices: {processor: 0.01}
concurrency: true
distances: [[decode, store]]
sweep: {processors: [2, 3, 4], buffers: [1, 3]}
