// Skid buffers on a link. While the link is disabled, they drain by discarding a beat a cycle.
module <{ style.prefix }>_registers #(
  parameter STAGES = 1,
  parameter WIDTH = 1
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             enable_i,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] beat_i,
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] beat_o
);

  wire valid [0:STAGES];
  wire ready [0:STAGES];
  wire [WIDTH-1:0] beat [0:STAGES];

  assign valid[0] = valid_i;
  assign ready_o = ready[0];
  assign beat[0] = beat_i;
  assign valid_o = valid[STAGES] & enable_i;
  assign ready[STAGES] = ready_i | ~enable_i;
  assign beat_o = beat[STAGES];

  genvar s;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      <{ style.prefix }>_stage #(.WIDTH(WIDTH)) registers (
        .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
        .valid_i(valid[s]), .ready_o(ready[s]), .flit_i(beat[s]),
        .valid_o(valid[s+1]), .ready_i(ready[s+1]), .flit_o(beat[s+1])
      );
    end
  endgenerate

endmodule
