# IBM SP-2: a banyan of 8x8 switches. Scaled down to 64 nodes. A beat here is one transfer on
# its 8-bit channels, half of a 16-bit flit. Its 5 cycles a switch are one, and four on the link.
topology: {kind: banyan, size: 64, radix: 8}
data_width: 8
link: {pipeline: 4}
