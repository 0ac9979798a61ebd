# Meiko CS-2: a fat tree, with 8-bit channels and flits. Scaled down to 32 nodes.
# Its 7 cycles a switch are one in the switch and six on the link.
topology: {kind: fat_tree, switch_ports: 8}
data_width: 8
link: {pipeline: 6}
