models: {generate: philosophers, size: 2..3}
commands: states
limits: {time: 10, memory: 1g}
