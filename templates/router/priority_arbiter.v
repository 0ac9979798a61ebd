// Gives an output to one input for a whole packet. The lowest input that waits always wins, so a
// busy one can starve those above it.
module <{ style.prefix }>_priority_arbiter #(
  parameter N = 2
) (
  input  wire         clk_i,
  input  wire         <{ style.reset }>,
  input  wire [N-1:0] next_request_i,
  input  wire         done_i,
  output wire [N-1:0] grant_o,
  output wire         free_o,
  output wire [N-1:0] winner_o
);

  // Round robin that never sees anyone waiting begins a new round each time.
  <{ style.prefix }>_arbiter #(.N(N)) arbiter (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .request_i({N{1'b0}}), .next_request_i(next_request_i), .done_i(done_i),
    .grant_o(grant_o), .free_o(free_o), .winner_o(winner_o)
  );

endmodule
