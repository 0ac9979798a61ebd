// Answers an unmapped request locally with DECERR, in as many beats as it asks for. A write with
// all strobes low gets OKAY here, since a subordinate without strobes would write the whole word.
// The request stays in its register meanwhile, and responses from the network go first.
module <{ style.prefix }>_decode_error #(
  parameter ID = 1,
  parameter BURSTS = 0  // a response may have several beats
) (
  input  wire          clk_i,
  input  wire          <{ style.reset }>,
  input  wire          valid_i,
  output wire          ready_o,
  input  wire          mapped_i,
  input  wire          last_i,
  input  wire [ID-1:0] id_i,
  input  wire [7:0]    len_i,
  input  wire          response_valid_i,
  input  wire [ID-1:0] response_id_i,
  input  wire [1:0]    response_resp_i,
  input  wire          response_last_i,
  output wire          response_valid_o,
  input  wire          response_ready_i,
  output wire [ID-1:0] response_id_o,
  output wire [1:0]    response_resp_o,
  output wire          response_last_o
);

  localparam [1:0] OKAY = 2'd0, DECERR = 2'd3;

  reg answered_q;
  reg [7:0] beat_q;

  wire is_answering = valid_i & last_i & ~answered_q;
  wire is_last = BURSTS == 0 || beat_q == len_i;
  wire step = is_answering & ~response_valid_i & response_ready_i;

  assign ready_o = answered_q | (valid_i & ~last_i);
  assign response_valid_o = response_valid_i | is_answering;
  assign response_id_o = response_valid_i ? response_id_i : id_i;
  assign response_resp_o = response_valid_i ? response_resp_i : mapped_i ? OKAY : DECERR;
  assign response_last_o = response_valid_i ? response_last_i : is_last;

  always @(posedge clk_i) begin
    if (!is_answering) beat_q <= 8'd0;
    else if (step) beat_q <= beat_q + 8'd1;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) answered_q <= 1'b0;
    else answered_q <= step & is_last;
  end

endmodule
