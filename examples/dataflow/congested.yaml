# Vehicles send ten readings a second over a link that carries four. The next node wants only the
# mean of every five, so units on the way can compute it early.
streams:
  vehicles:
    arrivals: {rate: 10, until: 120}
    sla: {rate: 10, delay: 15}
    bucket: {depth: 10}
nodes:
  roadside:
    service: 20
    transfer: {memory: 10, disk: 100, network: 4, inTransit: {units: 3, rate: 5}}
  centre:
    service: 20
    operation: {average: 5}
controller: {period: 1}
