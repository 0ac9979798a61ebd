// Sequences each transfer through APB's setup phase (one cycle) and access phase (until PREADY).
module <{ style.prefix }>_apb_phases (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire psel_i,
  output reg  penable_o,
  input  wire pready_i,
  input  wire pslverr_i,
  output wire ack_o,
  output wire err_o
);

  assign ack_o = penable_o & pready_i;
  assign err_o = ack_o & pslverr_i;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) penable_o <= 1'b0;
    else penable_o <= psel_i & ~ack_o;
  end

endmodule
