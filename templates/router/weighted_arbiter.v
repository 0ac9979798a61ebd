// A weighted round-robin arbiter: an input may send as many packets in a row as its weight.
module <{ style.prefix }>_weighted_arbiter #(
  parameter N = 2,
  parameter BITS = 1
) (
  input  wire              clk_i,
  input  wire              <{ style.reset }>,
  input  wire [N*BITS-1:0] weight_i,  // each at least 1
  input  wire [N-1:0]      request_i,
  input  wire [N-1:0]      next_request_i,
  input  wire              done_i,
  output wire [N-1:0]      grant_o,
  output wire              free_o,
  output wire [N-1:0]      winner_o
);

  reg [BITS-1:0] packets_q;  // sent in a row by the owner, counting the current one
  reg [N-1:0] may_stay;

  always @* begin : compare
    integer k;
    for (k = 0; k < N; k = k + 1) may_stay[k] = packets_q != weight_i[k*BITS +: BITS];
  end

  wire stays = |(grant_o & may_stay & next_request_i);

  <{ style.prefix }>_arbiter #(.N(N)) arbiter (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .request_i(stays ? {N{1'b0}} : request_i), .next_request_i(stays ? grant_o : next_request_i),
    .done_i(done_i), .grant_o(grant_o), .free_o(free_o), .winner_o(winner_o)
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) packets_q <= {BITS{1'b0}};
    else if (free_o) packets_q <= (stays ? packets_q : {BITS{1'b0}}) + 1'b1;
  end

endmodule
