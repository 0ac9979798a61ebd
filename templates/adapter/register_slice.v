// A forward register slice at full throughput. The path from ready_i to ready_o is combinational.
module <{ style.prefix }>_register_slice #(
  parameter WIDTH = 1
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] data_i,
  output reg              valid_o,
  input  wire             ready_i,
  output reg  [WIDTH-1:0] data_o
);

  assign ready_o = ~valid_o | ready_i;

  always @(posedge clk_i) begin
    if (ready_o) data_o <= data_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) valid_o <= 1'b0;
    else if (ready_o) valid_o <= valid_i;
  end

endmodule
