# Stream A bursts to four times its rate. The node adds resources for it, and B never notices.
streams:
  A:
    arrivals: [{rate: 2, until: 10}, {rate: 8, until: 30}, {rate: 2, until: 60}]
    sla: {rate: 2, delay: 5, extra: 3}
    bucket: {depth: 4}
  B:
    arrivals: {rate: 1, until: 60}
    sla: {rate: 2, delay: 1}
    bucket: {depth: 4}
nodes:
  edge: {resources: 2, service: 2}
controller: {period: 5, threshold: 10}
