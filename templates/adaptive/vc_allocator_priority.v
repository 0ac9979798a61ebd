// Gives an output lane to one input for a whole packet. The lowest input that asks always wins.
<% include "adaptive/vc_allocator_ports.v" %>
  reg [N-1:0] owner_q;
  reg held_q;

  wire [N-1:0] first = request_i;

<% include "adaptive/vc_allocator_owner.v" %>
