// Keeps same-ID responses in order without a reorder buffer. The low ID bits select a slot. All of
// a slot's outstanding requests go to one subordinate, its tag, and a request for another waits
// until the slot has drained. One that is answered locally waits until all slots have.
//
// It looks at a request as that enters its register, so the verdict is registered too. Once the last
// outstanding response is offered, nothing can overtake it, and any request is admitted.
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
  input  wire            offered_i,  // a response's last beat is offered, and stays until it is taken
  input  wire            responded_i,
  input  wire [SLOT-1:0] response_slot_i
);

  localparam [COUNT:0] ONE = 1;

  reg one_is_busy_q;
  reg any_busy, several_busy;

  wire [SLOTS-1:0] busy, admits, has_few;
  wire is_free = done_i | ~(admitted_o | refused_o);
  wire drains = offered_i && !admitted_o && &has_few && (SLOTS == 1 || one_is_busy_q);

  genvar k;
  generate
    for (k = 0; k < SLOTS; k = k + 1) begin : slots
      localparam [SLOT-1:0] NUMBER = k;

      // The outstanding requests less two, so that the sign tells when there is at most one.
      reg [COUNT:0] count_q;
      reg [TAG-1:0] tag_q;
      reg sent_q;

      wire responded = responded_i && response_slot_i == NUMBER;
      wire is_full = count_q[COUNT -: 3] == 3'b011;

      assign has_few[k] = count_q[COUNT];
      assign busy[k] = sent_q | ~has_few[k] | count_q[0];
      assign admits[k] = valid_i && !local_i && slot_i == NUMBER
          && (drains || !busy[k] || (tag_q == tag_i && !is_full));

      always @(posedge clk_i) begin
        if (drains || !busy[k]) tag_q <= tag_i;
      end

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) begin
          count_q <= ~ONE;
          sent_q <= 1'b0;
        end else begin
          if (sent_q != responded) count_q <= count_q + ({(COUNT + 1){~sent_q}} | ONE);
          sent_q <= is_free ? admits[k] : 1'b0;
        end
      end
    end
  endgenerate

  always @* begin : census
    integer slot;
    {any_busy, several_busy} = 2'b00;
    for (slot = 0; slot < SLOTS; slot = slot + 1)
      {any_busy, several_busy} = {any_busy | busy[slot], several_busy | (any_busy & busy[slot])};
  end

  always @(posedge clk_i) one_is_busy_q <= ~several_busy;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {admitted_o, refused_o} <= 2'b00;
    else if (is_free) {admitted_o, refused_o} <= {|admits, valid_i & local_i & ~any_busy};
  end

endmodule
