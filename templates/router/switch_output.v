// One output of a switch without queues: a round-robin arbiter for whole packets, and its mux.
//
// The grant is registered, so ready_o does not depend on this cycle's requests. While the output is
// idle, the grant moves to an input that is about to ask, or else stays parked on its last owner.
module <{ style.prefix }>_switch_output #(
  parameter N = 2,
  parameter WIDTH = 2  // the top bit marks a packet's last flit
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire [N-1:0]       request_i,
  input  wire [N-1:0]       pending_i,  // it asks, or soon will
  output wire [N-1:0]       ready_o,
  input  wire [N*WIDTH-1:0] flit_i,
  output wire               valid_o,
  input  wire               ready_i,
  output wire [WIDTH-1:0]   flit_o
);

  reg in_packet_q;

  wire [N-1:0] grant, winner;
  wire [N-1:0] wanting = |request_i ? request_i : pending_i;
  wire is_free;
  wire is_done = valid_o ? ready_i & flit_o[WIDTH-1] : |pending_i & ~in_packet_q;

  assign valid_o = |(request_i & grant);
  assign ready_o = grant & {N{ready_i}};

  <{ style.prefix }>_arbiter #(.N(N)) arbiter (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .request_i(wanting), .next_request_i(wanting), .done_i(is_done),
    .grant_o(grant), .free_o(is_free), .winner_o(winner)
  );

  <{ style.prefix }>_mux #(.N(N), .WIDTH(WIDTH), .HEADER(1)) mux (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .grant_i(grant), .free_i(is_free), .winner_i(winner), .flit_i(flit_i), .flit_o(flit_o)
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) in_packet_q <= 1'b0;
    else if (valid_o && ready_i) in_packet_q <= ~flit_o[WIDTH-1];
  end

endmodule
