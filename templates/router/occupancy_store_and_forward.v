// Counts a queue's flits, for store-and-forward switching: a packet may begin to leave only when
// all of it has come in.
<% include "router/occupancy_ports.v" %>

  reg [BITS-1:0] packets_q;
  wire [BITS-1:0] packets_d = tally(packets_q, push_last_i, pop_last_i);

  assign room_d = flits_d != DEPTH;
  assign next_offer_o = |packets_d;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) packets_q <= {BITS{1'b0}};
    else packets_q <= packets_d;
  end

endmodule
