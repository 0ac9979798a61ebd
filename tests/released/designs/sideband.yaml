topology: {kind: mesh, size: [2, 2]}
data_width: 16
sideband: {keep: true, user_width: 3}
link: {pipeline: 1}
reset: {active: low, synchronous: false}
