# yaml-language-server: $schema=<{ self::SCHEMA_FILE }>
# <{ kind.name }>: <{ kind.summary }>.
<{ design.to_yaml() }>
# Only `topology` is needed. These keys show their defaults. The file's name names the module.
routing: <{ self::yaml(kind.routings[0]) }>
data_width: <{ self::yaml(design.data_width) }>              # payload bits
loopback: <{ self::yaml(design.loopback) }>              # an endpoint may send to itself
reset:
  <{ self::yaml(design.reset)|indent(2) }>
router:
  buffer_depth: <{ self::yaml(design.router.buffer_depth) }>           # flits in each input queue
  virtual_channels: auto    # the fewest that cannot deadlock
  register_outputs: <{ self::yaml(design.router.register_outputs) }>   # a register stage after each switch, for a faster clock
link:
  pipeline: <{ self::yaml(design.link.pipeline) }>               # register stages on each link between switches
