// A skid buffer: a full-throughput pipeline stage whose outputs, ready included, are all
// registered. spare_q catches the flit that is already in flight when backpressure begins.
module <{ style.prefix }>_stage #(
  parameter WIDTH = 1
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             valid_i,
  output reg              ready_o,
  input  wire [WIDTH-1:0] flit_i,
  output reg              valid_o,
  input  wire             ready_i,
  output reg  [WIDTH-1:0] flit_o
);

  reg [WIDTH-1:0] spare_q;

  wire advance = ready_i | ~valid_o;
  wire has_second = valid_i | ~ready_o;

  always @(posedge clk_i) begin
    if (ready_o) spare_q <= flit_i;
    if (advance) flit_o <= ready_o ? flit_i : spare_q;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      valid_o <= 1'b0;
      ready_o <= 1'b1;
    end else begin
      valid_o <= has_second | ~advance;
      ready_o <= advance | ~has_second;
    end
  end

endmodule
