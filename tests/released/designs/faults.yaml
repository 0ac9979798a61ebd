# A mesh built without one link and one switch. Routes go round them, and are proved again.
# A packet for endpoint 10, which was on the failed switch, is reported on route_error.
topology: {kind: mesh, size: [4, 4]}
faults:
  links: [[0, 1]]
  switches: [x2_y2]
