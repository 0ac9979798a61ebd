// Leaves at most four IDs outstanding, one for each slot. A request whose slot is busy borrows the
// ID that is in use there, and so is answered in order. An exclusive access needs its own ID, and
// waits for the slot instead. id_o may change while it waits, so a register must follow.
module <{ style.prefix }>_id_merge #(
  parameter ID = 3,
  parameter COUNT = 4  // a slot is given at most 2**COUNT requests
) (
  input  wire          clk_i,
  input  wire          <{ style.reset }>,
  input  wire          valid_i,
  output wire          ready_o,
  input  wire          last_i,
  input  wire          lock_i,
  input  wire [1:0]    slot_i,
  input  wire [ID-1:0] id_i,
  output wire          valid_o,
  input  wire          ready_i,
  output wire [ID-1:0] id_o,
  input  wire          responded_i,
  input  wire [1:0]    response_slot_i
);

  localparam [COUNT:0] ONE = 1;

  reg in_burst_q;

  wire [ID-1:0] ids [0:3];

  assign id_o = ids[slot_i];
  assign valid_o = valid_i && (!lock_i || id_o == id_i);
  assign ready_o = valid_o & ready_i;

  genvar k;
  generate
    for (k = 0; k < 4; k = k + 1) begin : slots
      localparam [1:0] NUMBER = k;

      // The outstanding requests less one, so that the sign tells when there are none.
      reg [COUNT:0] count_q;
      reg [ID-1:0] id_q;

      wire sent = ready_o && !in_burst_q && slot_i == NUMBER;
      wire responded = responded_i && response_slot_i == NUMBER;

      assign ids[k] = count_q[COUNT] ? id_i : id_q;

      always @(posedge clk_i) id_q <= ids[k];

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) count_q <= {(COUNT + 1){1'b1}};
        else if (sent != responded) count_q <= count_q + ({(COUNT + 1){responded}} | ONE);
      end
    end
  endgenerate

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) in_burst_q <= 1'b0;
    else if (ready_o) in_burst_q <= ~last_i;
  end

endmodule
