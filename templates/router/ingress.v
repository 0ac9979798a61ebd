// Drops a packet whose destination is not permitted. Its beats are accepted as usual, and error_o
// is high for one cycle after the last.
module <{ style.prefix }>_ingress (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire permitted_i,
  input  wire valid_i,
  input  wire last_i,
  input  wire ready_i,
  output wire valid_o,
  output reg  error_o
);

  assign valid_o = valid_i & permitted_i;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) error_o <= 1'b0;
    else error_o <= valid_i & ready_i & last_i & ~permitted_i;
  end

endmodule
