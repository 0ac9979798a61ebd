# Bulk transfers between the tiles of a 4x4 mesh: a packet holds its whole path, and nothing is queued.
topology: {kind: mesh, size: [4, 4]}
data_width: 64
router: {switching: circuit}
