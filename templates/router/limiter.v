// Truncates packets: forces last on beat <{ longest }>, and flags any further beats as excess.
module <{ style.prefix }>_limiter (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire beat_i,   // a beat is taken from the source
  input  wire last_i,
  output wire last_o,
  output reg  excess_o  // the beat on offer is beyond the limit
);

  localparam BITS = <{ bits }>;

  reg [BITS-1:0] beats_q;

  assign last_o = last_i | (beats_q == <{ bits }>'d<{ longest - 1 }>);

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {beats_q, excess_o} <= {(BITS + 1){1'b0}};
    else if (beat_i) begin
      if (last_i) {beats_q, excess_o} <= {(BITS + 1){1'b0}};
      else if (last_o) excess_o <= 1'b1;
      else beats_q <= beats_q + 1'b1;
    end
  end

endmodule
