// Where IDs are cut to fit a subordinate, several share one of its exclusive monitors. This notes
// who armed each monitor last, and fails any other's exclusive write, which would succeed wrongly.
// Exclusive reads wait while an exclusive write is outstanding, so that none can overtake it.
module <{ style.prefix }>_exclusive_guard #(
  parameter INDEX = 1,  // the bits that name a monitor
  parameter OWNER = 1   // the bits that tell its users apart
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             read_valid_i,
  output wire             read_ready_o,
  input  wire             read_lock_i,
  input  wire [INDEX-1:0] read_index_i,
  input  wire [OWNER-1:0] read_owner_i,
  output wire             read_valid_o,
  input  wire             read_ready_i,
  input  wire             write_valid_i,
  output wire             write_ready_o,
  input  wire             write_lock_i,
  input  wire             write_last_i,
  input  wire [INDEX-1:0] write_index_i,
  input  wire [OWNER-1:0] write_owner_i,
  output wire             write_valid_o,
  input  wire             write_ready_i,
  output wire             fails_o,   // the write must go on with no lock and no strobes
  input  wire             exokay_i,  // the subordinate answers a read with EXOKAY
  input  wire             written_i  // the exclusive write is answered
);

  reg [(OWNER << INDEX)-1:0] owners_q;
  reg has_monitor_q, checks_q, is_writing_q, is_sent_q;
  integer k;

  wire arms = read_valid_o & read_lock_i;

  assign read_valid_o = read_valid_i & ~(read_lock_i & is_writing_q);
  assign read_ready_o = read_valid_o & read_ready_i;
  assign write_valid_o = write_valid_i & (~write_lock_i | (is_writing_q & ~is_sent_q));
  assign write_ready_o = write_valid_o & write_ready_i;
  // A subordinate without monitors performs every exclusive write, as AXI says.
  assign fails_o = write_lock_i && checks_q && owners_q[write_index_i*OWNER +: OWNER] != write_owner_i;

  always @(posedge clk_i) begin
    if (!is_writing_q) checks_q <= has_monitor_q;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      owners_q <= {(OWNER << INDEX){1'b0}};
      {has_monitor_q, is_writing_q, is_sent_q} <= 3'b000;
    end else begin
      if (arms) begin
        for (k = 0; k < 1 << INDEX; k = k + 1)
          if (read_index_i == k[INDEX-1:0]) owners_q[k*OWNER +: OWNER] <= read_owner_i;
      end
      has_monitor_q <= has_monitor_q | exokay_i;
      is_writing_q <= is_writing_q ? ~written_i : write_valid_i & write_lock_i & ~(arms & ~read_ready_i);
      is_sent_q <= is_sent_q ? ~written_i : write_ready_o & write_lock_i & write_last_i;
    end
  end

endmodule
