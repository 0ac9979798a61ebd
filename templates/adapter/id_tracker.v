// Keeps same-ID responses in order without a reorder buffer. The low ID bits select a slot. All of
// a slot's outstanding requests share one tag: the subordinate, and the ID bits that the network
// does not carry. A request with another tag stalls until the slot has drained.
module <{ style.prefix }>_id_tracker #(
  parameter SLOTS = 1,
  parameter SLOT = 1,   // bits that name a slot
  parameter TAG = 1,
  parameter COUNT = 4   // a slot has up to 2**COUNT - 1 requests in flight
) (
  input  wire            clk_i,
  input  wire            <{ style.reset }>,
  input  wire            valid_i,
  output wire            ready_o,
  input  wire            last_i,
  input  wire [SLOT-1:0] slot_i,
  input  wire [TAG-1:0]  tag_i,
  output wire            valid_o,
  input  wire            ready_i,
  input  wire            responded_i,
  input  wire [SLOT-1:0] response_slot_i,
  output wire [TAG-1:0]  response_tag_o,
  output wire            idle_o
);

  localparam [COUNT-1:0] ONE = 1;

  wire [SLOTS-1:0] empty, admits;
  wire [TAG-1:0] tags [0:SLOTS-1];

  assign valid_o = valid_i & admits[slot_i];
  assign ready_o = valid_o & ready_i;
  assign response_tag_o = tags[response_slot_i];
  assign idle_o = &empty;

  genvar k;
  generate
    for (k = 0; k < SLOTS; k = k + 1) begin : slots
      localparam [SLOT-1:0] NUMBER = k;

      reg [COUNT-1:0] count_q;
      reg [TAG-1:0] tag_q;

      wire sent = ready_o && last_i && slot_i == NUMBER;
      wire responded = responded_i && response_slot_i == NUMBER;

      assign empty[k] = ~|count_q;
      assign admits[k] = empty[k] || (tag_q == tag_i && ~&count_q);
      assign tags[k] = tag_q;

      always @(posedge clk_i) begin
        if (empty[k]) tag_q <= tag_i;
      end

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) count_q <= {COUNT{1'b0}};
        else if (sent != responded) count_q <= count_q + ({COUNT{responded}} | ONE);
      end
    end
  endgenerate

endmodule
