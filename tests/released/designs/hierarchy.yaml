# Four clusters on a mesh, each a crossbar of four. Endpoint 4*c + m is member m of cluster c.
# Traffic inside a cluster crosses one switch and never touches the mesh.
topology:
  kind: hierarchy
  top: {kind: mesh, size: [2, 2]}
  cluster: {kind: crossbar, size: 4}
