// Atomic VC allocation: an adaptive channel's queue holds one packet at a time. A head flit that
// stood behind another packet could not turn to an escape channel, and the network could deadlock.
module <{ style.prefix }>_atomic_gate (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire valid_i,
  output wire ready_o,
  input  wire last_i,
  output wire valid_o,
  input  wire ready_i,
  input  wire drained_i  // the packet's last flit leaves the queue
);

  reg closed_q;

  assign valid_o = valid_i & ~closed_q;
  assign ready_o = ready_i & ~closed_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) closed_q <= 1'b0;
    else closed_q <= (valid_o & ready_i & last_i) | (closed_q & ~drained_i);
  end

endmodule
