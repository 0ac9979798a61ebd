// Drops a packet whose destination is not permitted, without setting up a circuit. Its beats are
// accepted from the next cycle on, and error_o is high for one cycle after the last.
module <{ style.prefix }>_circuit_ingress (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire permitted_i,
  input  wire valid_i,
  output wire ready_o,
  input  wire last_i,
  input  wire ready_i,
  output wire valid_o,
  output reg  error_o
);

  reg refusing_q;

  assign valid_o = valid_i & permitted_i;
  assign ready_o = ready_i | refusing_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {refusing_q, error_o} <= 2'b00;
    else begin
      refusing_q <= refusing_q ? ~(valid_i & last_i) : valid_i & ~permitted_i;
      error_o <= refusing_q & valid_i & last_i;
    end
  end

endmodule
