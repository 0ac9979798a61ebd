# Any graph. The hub has no endpoint, the memory side has two, and the far link is pipelined.
topology:
  kind: custom
  switches: [cpu, gpu, hub, memory]
  links:
    - [cpu, hub]
    - [gpu, hub]
    - [cpu, gpu]
    - {from: hub, to: memory, pipeline: 2}
  attach: [cpu, gpu, memory, memory]
