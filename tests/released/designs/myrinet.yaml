# Myrinet: 8x8 switches, cabled freely, with 16-bit channels and flits. This is one small cabling.
# Its 50 cycles a switch are one in the switch and 49 on the link.
topology:
  kind: custom
  switches: [a, b, c, d]
  links: [[a, b], [a, b], [b, c], [c, d], [d, a], [a, c]]
  attach: [a, a, a, a, b, b, b, b, b, c, c, c, c, c, d, d, d, d, d, d]
routing: up_down
data_width: 16
link: {pipeline: 49}
