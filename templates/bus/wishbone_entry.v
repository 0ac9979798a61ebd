// The handshake of a Wishbone manager on a switch with one request path. It counts the transfers in
// flight, and drops the responses to a bus cycle that the manager aborted.
module <{ style.prefix }>_wishbone_entry #(
  parameter PIPELINED = 1,
  parameter LIMIT = 1  // transfers in flight; 1 for a classic manager
) (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire cyc_i,
  input  wire stb_i,
  output wire ack_o,
  output wire err_o,
  output wire stall_o,
  output wire valid_o,
  input  wire ready_i,
  output wire idle_o,  // nothing is in flight
  input  wire done_i,  // never in the cycle of its request
  input  wire ok_i
);

  localparam COUNT = $clog2(LIMIT + 1);
  localparam [COUNT-1:0] ONE = 1, FULL = LIMIT[COUNT-1:0];

  reg [COUNT-1:0] pending_q;
  reg taken_q, given_up_q;

  // A counter takes a transfer in a cycle late, which keeps the address decoder off its path.
  wire taken = valid_o & ready_i;
  wire counted = LIMIT > 1 ? taken_q : taken;
  wire is_uncounted = LIMIT > 1 && taken_q;
  wire is_full = pending_q == FULL || (is_uncounted && pending_q == FULL - ONE);
  wire is_open = ~is_full & ~given_up_q;
  wire is_wanted = cyc_i && (PIPELINED != 0 || stb_i) && !given_up_q;

  assign idle_o = ~|pending_q & ~is_uncounted;
  assign valid_o = cyc_i & stb_i & is_open;
  assign stall_o = ~(is_open & ready_i);
  assign ack_o = done_i & is_wanted & ok_i;
  assign err_o = done_i & is_wanted & ~ok_i;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      pending_q <= {COUNT{1'b0}};
      taken_q <= 1'b0;
      given_up_q <= 1'b0;
    end else begin
      if (counted != done_i) pending_q <= pending_q + ({COUNT{~counted}} | ONE);
      taken_q <= taken;
      given_up_q <= ~idle_o & ~is_wanted;
    end
  end

endmodule
