// Counts a queue's flits, for wormhole switching: each flit moves on as soon as there is room.
<% include "router/occupancy_ports.v" %>

  assign room_d = flits_d != DEPTH;
  assign next_offer_o = |flits_d;

  wire unused = push_last_i & pop_last_i;

endmodule
