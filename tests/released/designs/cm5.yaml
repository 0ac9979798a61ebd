# Thinking Machines CM-5: a fat tree, with 4-bit channels and flits. Scaled down to 32 nodes.
# Its 10 cycles a switch are one in the switch and nine on the link.
topology: {kind: fat_tree, switch_ports: 8}
data_width: 4
link: {pipeline: 9}
