# Twelve endpoints in three stages: four 3x3 switches, three 4x4, and four 3x3.
topology: {kind: clos, edge_ports: 3, middle_switches: 3, edge_switches: 4}
