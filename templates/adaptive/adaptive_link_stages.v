// Pipeline stages on a link with adaptive virtual channels, which are allocated atomically. The
// stages buffer flits too, so a channel takes a new packet only once both they and the downstream
// queue have drained. The `drained` flag returns through STAGES registers.
module <{ style.prefix }>_adaptive_link_stages #(
  parameter STAGES = 1,
  parameter CHANNELS = 2,
  parameter WIDTH = 1,
  parameter [CHANNELS-1:0] ADAPTIVE = {CHANNELS{1'b1}}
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

  wire [CHANNELS-1:0] admitted, has_room;

  genvar c;
  generate
    for (c = 0; c < CHANNELS; c = c + 1) begin : channel
      if (ADAPTIVE[c]) begin : adaptive
        // After a last flit, the router is not ready until its queue is empty.
        reg handed_over_q;
        reg [STAGES-1:0] drained_q;
        wire [STAGES:0] drained = {drained_q, handed_over_q & ready_i[c]};

        always @(<{ style.edge }>) begin
          if (<{ style.in_reset }>) begin
            handed_over_q <= 1'b0;
            drained_q <= {STAGES{1'b0}};
          end else begin
            if (ready_i[c]) handed_over_q <= valid_o[c] & flit_o[WIDTH-1];
            drained_q <= drained[STAGES-1:0];
          end
        end

        <{ style.prefix }>_atomic_gate gate (
          .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
          .valid_i(valid_i[c]), .ready_o(ready_o[c]), .last_i(flit_i[WIDTH-1]),
          .valid_o(admitted[c]), .ready_i(has_room[c]), .drained_i(drained[STAGES])
        );
      end else begin : escape
        assign admitted[c] = valid_i[c];
        assign ready_o[c] = has_room[c];
      end
    end
  endgenerate

  <{ style.prefix }>_link_stages #(.STAGES(STAGES), .CHANNELS(CHANNELS), .WIDTH(WIDTH)) stages (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(admitted), .ready_o(has_room), .flit_i(flit_i),
    .valid_o(valid_o), .ready_i(ready_i), .flit_o(flit_o)
  );

endmodule
