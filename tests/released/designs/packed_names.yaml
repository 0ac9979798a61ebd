topology: {kind: crossbar}
ports: packed
endpoints: [{name: camera}, {name: screen, count: 2}]
flows: [{from: camera, to: screen}]
