// Answers an unmapped request locally with DECERR, in as many beats as it asks for. To keep order,
// it waits until nothing is outstanding, and stalls later requests. A write with all strobes low
// (empty_i) gets OKAY here, since a subordinate without strobes would write the whole word.
module <{ style.prefix }>_decode_error #(
  parameter ID = 1,
  parameter BURSTS = 0,  // a response may have several beats
  parameter EMPTIES = 0  // empty_i may be high
) (
  input  wire          clk_i,
  input  wire          <{ style.reset }>,
  input  wire          valid_i,
  output wire          ready_o,
  input  wire          mapped_i,
  input  wire          empty_i,
  input  wire          last_i,
  input  wire [ID-1:0] id_i,
  input  wire [7:0]    len_i,
  output wire          valid_o,
  input  wire          ready_i,
  input  wire          idle_i,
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

  reg responding_q, mapped_q;
  reg [ID-1:0] id_q;
  reg [7:0] left_q;

  wire is_open = valid_i & ~responding_q;
  wire goes_on = mapped_i & ~empty_i;
  wire refused = is_open & ~goes_on & idle_i;
  wire is_last = BURSTS == 0 || left_q == 8'd0;

  assign valid_o = is_open & goes_on;
  assign ready_o = refused | (valid_o & ready_i);
  assign response_valid_o = responding_q | response_valid_i;
  assign response_id_o = responding_q ? id_q : response_id_i;
  assign response_resp_o = !responding_q ? response_resp_i
      : EMPTIES != 0 && mapped_q ? OKAY : DECERR;
  assign response_last_o = responding_q ? is_last : response_last_i;

  always @(posedge clk_i) begin
    if (!responding_q) begin
      mapped_q <= mapped_i;
      id_q <= id_i;
      left_q <= len_i;
    end else if (response_ready_i) begin
      left_q <= left_q - 8'd1;
    end
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) responding_q <= 1'b0;
    else responding_q <= responding_q ? ~(response_ready_i & is_last) : refused & last_i;
  end

endmodule
