// A fixed-priority arbiter that grants an output for a whole packet. Input 0 has the highest
// priority, and a busy input can starve those with higher numbers.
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

  // With request_i tied low, the round-robin arbiter always restarts at input 0.
  <{ style.prefix }>_arbiter #(.N(N)) arbiter (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .request_i({N{1'b0}}), .next_request_i(next_request_i), .done_i(done_i),
    .grant_o(grant_o), .free_o(free_o), .winner_o(winner_o)
  );

endmodule
