// Keeps same-ID responses in order without a reorder buffer. The low ID bits select a slot. All of
// a slot's outstanding requests go to one subordinate, its tag, and a request for another waits
// until the slot has drained. One that is answered locally waits until all slots have.
//
// It looks at a request as that enters its register, so the verdict is registered too.
module <{ style.prefix }>_id_tracker #(
  parameter SLOTS = 1,
  parameter SLOT = 1,  // bits that name a slot
  parameter TAG = 1,
  parameter COUNT = 3  // a slot holds over 3/4 of 2**COUNT requests; at least 3
) (
  input  wire            clk_i,
  input  wire            <{ style.reset }>,
  input  wire            valid_i,  // the next request to be judged
  input  wire [SLOT-1:0] slot_i,
  input  wire [TAG-1:0]  tag_i,
  input  wire            local_i,
  output reg             admitted_o,
  output reg             refused_o,
  input  wire            done_i,   // the request that was admitted or refused leaves
  input  wire            responded_i,
  input  wire [SLOT-1:0] response_slot_i
);

  localparam [COUNT:0] ONE = 1;

  wire [SLOTS-1:0] busy, admits;
  wire is_free = done_i | ~(admitted_o | refused_o);

  genvar k;
  generate
    for (k = 0; k < SLOTS; k = k + 1) begin : slots
      localparam [SLOT-1:0] NUMBER = k;

      // The outstanding requests less one, so that the sign tells when there are none.
      reg [COUNT:0] count_q;
      reg [TAG-1:0] tag_q;
      reg sent_q;

      wire responded = responded_i && response_slot_i == NUMBER;
      wire is_full = count_q[COUNT -: 3] == 3'b011;

      assign busy[k] = sent_q | ~count_q[COUNT];
      assign admits[k] = valid_i && !local_i && slot_i == NUMBER
          && (!busy[k] || (tag_q == tag_i && !is_full));

      always @(posedge clk_i) begin
        if (!busy[k]) tag_q <= tag_i;
      end

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) begin
          count_q <= {(COUNT + 1){1'b1}};
          sent_q <= 1'b0;
        end else begin
          if (sent_q != responded) count_q <= count_q + ({(COUNT + 1){~sent_q}} | ONE);
          sent_q <= admits[k] & is_free;
        end
      end
    end
  endgenerate

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      admitted_o <= 1'b0;
      refused_o <= 1'b0;
    end else begin
      admitted_o <= (is_free & |admits) | (admitted_o & ~done_i);
      refused_o <= (is_free & valid_i & local_i & ~|busy) | (refused_o & ~done_i);
    end
  end

endmodule
