# Three sources reach five destinations through one switch, in one cycle.
# The best choice up to about eight ports: its area grows with inputs times outputs.
topology: {kind: crossbar, size: [3, 5]}
data_width: 64
reset: {active: low}
