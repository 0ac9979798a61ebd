// Counts a queue's flits, for cut-through switching: a packet may begin to come in only when the
// longest would fit. So one that is blocked gathers in this queue, and frees the links behind it.
<% include "router/occupancy_ports.v" %>

  localparam [BITS-1:0] LONGEST = <{ bits }>'d<{ longest }>;

  reg mid_packet_q;
  wire mid_packet_d = push_i ? ~push_last_i : mid_packet_q;

  assign room_d = mid_packet_d | (flits_d <= DEPTH - LONGEST);
  assign next_offer_o = |flits_d;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) mid_packet_q <= 1'b0;
    else mid_packet_q <= mid_packet_d;
  end

  wire unused = pop_last_i;

endmodule
