# Two banyans: messages of up to 4 beats are packet-switched, and longer transfers get a circuit.
topology: {kind: gemini, size: 8, short_packet: 4}
