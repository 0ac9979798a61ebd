// A credit-based link with adaptive virtual channels, which are allocated atomically: one takes a
// new packet only once the downstream queue has drained. A flag beside the last credit says so.
module <{ style.prefix }>_adaptive_credit_link #(
  parameter STAGES = 0,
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
  input  wire [CHANNELS-1:0] credit_i,
  output wire [WIDTH-1:0]    flit_o
);

  wire [CHANNELS-1:0] admitted, has_room;

  genvar c;
  generate
    for (c = 0; c < CHANNELS; c = c + 1) begin : channel
      if (ADAPTIVE[c]) begin : adaptive
        reg [<{ bits - 1 }>:0] flits_q;  // in the downstream queue
        reg handed_over_q;  // the tail flit is in that queue
        wire empties = handed_over_q & credit_i[c] & (flits_q == <{ bits }>'d1);
        wire drained;

        always @(<{ style.edge }>) begin
          if (<{ style.in_reset }>) begin
            flits_q <= <{ bits }>'d0;
            handed_over_q <= 1'b0;
          end else begin
            if (valid_o[c] != credit_i[c]) flits_q <= valid_o[c] ? flits_q + 1'b1 : flits_q - 1'b1;
            handed_over_q <= (valid_o[c] & flit_o[WIDTH-1]) | (handed_over_q & ~empties);
          end
        end

        if (STAGES == 0) begin : wires
          assign drained = empties;
        end else begin : registers
          reg [STAGES-1:0] news_q;
          wire [STAGES:0] news = {news_q, empties};

          assign drained = news[STAGES];

          always @(<{ style.edge }>) begin
            if (<{ style.in_reset }>) news_q <= {STAGES{1'b0}};
            else news_q <= news[STAGES-1:0];
          end
        end

        <{ style.prefix }>_atomic_gate gate (
          .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
          .valid_i(valid_i[c]), .ready_o(ready_o[c]), .last_i(flit_i[WIDTH-1]),
          .valid_o(admitted[c]), .ready_i(has_room[c]), .drained_i(drained)
        );
      end else begin : escape
        assign admitted[c] = valid_i[c];
        assign ready_o[c] = has_room[c];
      end
    end
  endgenerate

  <{ style.prefix }>_credit_link #(.STAGES(STAGES), .CHANNELS(CHANNELS), .WIDTH(WIDTH)) link (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(admitted), .ready_o(has_room), .flit_i(flit_i),
    .valid_o(valid_o), .credit_i(credit_i), .flit_o(flit_o)
  );

endmodule
