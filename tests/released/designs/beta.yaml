# A shuffle-exchange stage, fed back on itself, with its two self-loops joined into one loop.
# `check` shows that it then survives any one element stuck straight or crossed.
topology: {kind: beta, switches: 4, wiring: [7, 2, 4, 6, 1, 3, 5, 0]}
