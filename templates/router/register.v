// A register with a load enable. A reset clears it.
module <{ style.prefix }>_register #(
  parameter WIDTH = 1
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             load_i,
  input  wire [WIDTH-1:0] d_i,
  output reg  [WIDTH-1:0] q_o
);

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) q_o <= 0;
    else if (load_i) q_o <= d_i;
  end

endmodule
