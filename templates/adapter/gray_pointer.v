// One clock domain of a CDC FIFO: its pointer, and a two-flop synchroniser for the other pointer.
// Pointers are Gray-coded, so one that is sampled as it changes is either its old or new value.
module <{ style.prefix }>_gray_pointer #(
  parameter BITS = 2
) (
  input  wire            clk_i,
  input  wire            <{ style.reset }>,
  input  wire            step_i,
  output wire [BITS-1:0] index_o,
  output wire [BITS:0]   gray_o,
  input  wire [BITS:0]   other_i,
  output wire [BITS:0]   other_o
);

  reg [BITS-1:0] index_q;
  reg [BITS:0] gray_q;
  (* ASYNC_REG = "TRUE" *) reg [BITS:0] sampled_q, settled_q;

  // Binary and Gray code share their top bit. If it had two registers, synthesis might merge them
  // and drop the one that the CDC constraints name.
  wire [BITS:0] next = {gray_q[BITS], index_q} + 1'b1;

  assign index_o = index_q;
  assign gray_o = gray_q;
  assign other_o = settled_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      index_q <= {BITS{1'b0}};
      gray_q <= {(BITS + 1){1'b0}};
      sampled_q <= {(BITS + 1){1'b0}};
      settled_q <= {(BITS + 1){1'b0}};
    end else begin
      if (step_i) begin
        index_q <= next[BITS-1:0];
        gray_q <= next ^ (next >> 1);
      end
      sampled_q <= other_i;
      settled_q <= sampled_q;
    end
  end

endmodule
