# Event detection in images, of which a few are expensive. Where should the second task run?
workflow:
  sources:
    camera: {period: 2, to: detect}
  tasks:
    detect: {cost: {trace: costs.csv, window: 10}, size: 10, to: classify}
    classify: {cost: 1.5}
system:
  resources: {edge: 1, server: 2}
  links: [{between: [edge, server], bandwidth: 10}]
deployments:
  split:
    place: {detect: edge, classify: server}
  central:
    place: {detect: server, classify: server}
    strategies: {server: {priority: [classify, detect]}}
explore: 12
