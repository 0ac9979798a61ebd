// A buffer of one item that adds no latency: it stores only what its output does not take at once.
// ready_o comes from a register. With CHAINS it follows ready_i instead, so that the buffer can
// stay full at full throughput.
module <{ style.prefix }>_skid_buffer #(
  parameter WIDTH = 1,
  parameter CHAINS = 0
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] data_i,
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] data_o
);

  reg empty_q;
  reg [WIDTH-1:0] data_q;

  assign ready_o = empty_q || (CHAINS != 0 && ready_i);
  assign valid_o = valid_i | ~empty_q;
  assign data_o = empty_q ? data_i : data_q;

  always @(posedge clk_i) begin
    if (ready_o) data_q <= data_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) empty_q <= 1'b1;
    else empty_q <= empty_q ? ready_i | ~valid_i : ready_i && !(CHAINS != 0 && valid_i);
  end

endmodule
