// Allocates an output virtual channel to one input for a whole packet, round robin.
<% include "adaptive/vc_allocator_ports.v" %>
  reg [N-1:0] owner_q;
  reg held_q;

  wire [N-1:0] later = request_i & ~(owner_q | (owner_q - 1'b1));
  wire [N-1:0] first = |later ? later : request_i;

<% include "adaptive/vc_allocator_owner.v" %>
