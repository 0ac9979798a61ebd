// Pipeline stages on a link. Each takes one cycle, registers data, valid and ready, and keeps full
// throughput. Each virtual channel has its own skid buffer, so none blocks another.
module <{ style.prefix }>_link_stages #(
  parameter STAGES = 1,
  parameter CHANNELS = 1,
  parameter WIDTH = 1
) (
  input  wire                clk_i,
  input  wire                <{ style.reset }>,
  input  wire [CHANNELS-1:0] valid_i,
  output wire [CHANNELS-1:0] ready_o,
  input  wire [WIDTH-1:0]    flit_i,
  output wire [CHANNELS-1:0] valid_o,
  input  wire [CHANNELS-1:0] ready_i,
  output wire [WIDTH-1:0]    flit_o
);

  wire [CHANNELS-1:0] valid [0:STAGES];
  wire [CHANNELS-1:0] ready [0:STAGES];
  wire [WIDTH-1:0] flit [0:STAGES];

  assign valid[0] = valid_i;
  assign ready_o = ready[0];
  assign flit[0] = flit_i;
  assign valid_o = valid[STAGES];
  assign ready[STAGES] = ready_i;
  assign flit_o = flit[STAGES];

  genvar s, c;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      wire [CHANNELS-1:0] has_room, head_valid, head_ready;
      wire [CHANNELS*WIDTH-1:0] head_flit;

      assign ready[s] = has_room;

      for (c = 0; c < CHANNELS; c = c + 1) begin : channel
        <{ style.prefix }>_stage #(.WIDTH(WIDTH)) registers (
          .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
          .valid_i(valid[s][c]), .ready_o(has_room[c]), .flit_i(flit[s]),
          .valid_o(head_valid[c]), .ready_i(head_ready[c]), .flit_o(head_flit[c*WIDTH +: WIDTH])
        );
      end

      if (CHANNELS == 1) begin : alone
        assign valid[s+1] = head_valid;
        assign head_ready = ready[s+1];
        assign flit[s+1] = head_flit;
      end else begin : shared
        <{ style.prefix }>_channel_mux #(.CHANNELS(CHANNELS), .WIDTH(WIDTH)) channels (
          .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
          .valid_i(head_valid), .ready_o(head_ready), .flit_i(head_flit),
          .valid_o(valid[s+1]), .ready_i(ready[s+1]), .flit_o(flit[s+1])
        );
      end
    end
  endgenerate

endmodule
